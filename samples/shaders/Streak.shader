// An anamorphic streak in three passes. ../unity_port.py draws them.
Shader "Samples/Streak"
{
    Properties
    {
        _MainTex ("Frame", 2D) = "white" {}
        _Tint ("Tint", Color) = (0.4, 0.6, 1, 1)
    }

    CGINCLUDE
    #include "UnityCG.cginc"

    sampler2D _MainTex, _Streak;
    float4 _MainTex_TexelSize;
    fixed4 _Tint;
    float _Threshold;

    fixed4 brights(v2f_img i) : SV_Target
    {
        return smoothstep(_Threshold, 1, Luminance(tex2D(_MainTex, i.uv).rgb));
    }

    fixed4 spread(v2f_img i) : SV_Target
    {
        fixed4 sum = 0;
        for (int n = -32; n <= 32; n++)
            sum += tex2D(_MainTex, i.uv + float2(2 * n * _MainTex_TexelSize.x, 0)) * (33 - abs(n));
        return sum / 500;
    }

    fixed4 combine(v2f_img i) : SV_Target
    {
        return tex2D(_MainTex, i.uv) + fixed4(tex2D(_Streak, i.uv).rgb * _Tint.rgb, 0);
    }
    ENDCG

    SubShader
    {
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment brights
            ENDCG
        }
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment spread
            ENDCG
        }
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment combine
            ENDCG
        }
    }
}
